<?php

declare(strict_types=1);

namespace Udl\Export\Model\Scan;

use Magento\Framework\App\Config\ScopeConfigInterface;
use Magento\Framework\App\ResourceConnection;
use Magento\Framework\Stdlib\DateTime\TimezoneInterface;
use Magento\Store\Model\ScopeInterface;
use Udl\Export\Model\Digest;
use Udl\Export\Model\Due;
use Udl\Export\Model\Entries;
use Udl\Export\Model\Export\Documents;
use Udl\Export\Model\State;

/**
 * Notices what changes for the whole shop, and touches no product.
 */
class Shop
{
    private const CATEGORY_TABLES = [
        'catalog_category_entity', 'catalog_category_entity_int', 'catalog_category_entity_text', 'catalog_category_entity_varchar',
    ];
    private const ATTRIBUTE_TABLES = [
        'eav_attribute', 'eav_attribute_label', 'eav_attribute_option', 'eav_attribute_option_value', 'catalog_eav_attribute',
    ];
    private const OFFER_TABLES = [
        'tax_calculation', 'tax_calculation_rate', 'tax_calculation_rule', 'weee_tax', 'customer_group', 'directory_currency_rate',
        'inventory_source', 'inventory_source_stock_link', 'inventory_stock_sales_channel',
    ];
    private const OFFER_SETTINGS = ['tax', 'currency/options', 'catalog/price', 'cataloginventory', 'shipping/origin'];

    public function __construct(
        private readonly ResourceConnection $resource,
        private readonly ScopeConfigInterface $config,
        private readonly TimezoneInterface $timezone,
        private readonly Documents $documents,
        private readonly Entries $entries,
        private readonly State $state,
    ) {
    }

    public function compare(): void
    {
        $stores = $this->documents->inEachView($this->documents->store(...));
        $signals = [
            'views' => Digest::of(array_keys($stores)),
            'categories' => Digest::of([array_keys($stores), $this->checksums(self::CATEGORY_TABLES)]),
            'attributes' => Digest::of([array_keys($stores), $this->checksums(self::ATTRIBUTE_TABLES)]),
            'offers' => Digest::of([
                // Special prices turn at the admin's midnight, and rules at each store's.
                $this->timezone->scopeDate(0)->format('Y-m-d'),
                $this->documents->inEachView($this->offerSettings(...)),
                $this->checksums(self::OFFER_TABLES),
            ]),
        ];
        $this->entries->settle('stores', [['content' => Digest::of($stores)]]);
        $changed = array_diff_assoc($signals, $this->state->get(State::SHOP_SIGNALS) ?? []);
        foreach (array_keys($changed) as $name) {
            match ($name) {
                'views' => $this->entries->markAll(Due::Everything),
                'offers' => $this->entries->markAll(Due::Rescan),
                'categories' => $this->settle($name, $this->documents->categories(...)),
                'attributes' => $this->settle($name, $this->documents->attributes(...)),
            };
        }
        if ($changed) {
            $this->state->set(State::SHOP_SIGNALS, $signals);
        }
    }

    private function settle(string $kind, callable $read): void
    {
        $this->entries->settle($kind, [['content' => Digest::of($this->documents->inEachView($read))]]);
    }

    private function offerSettings(): array
    {
        return [
            $this->timezone->date()->format('Y-m-d'),
            array_map(fn (string $path) => $this->config->getValue($path, ScopeInterface::SCOPE_STORE), self::OFFER_SETTINGS),
        ];
    }

    /**
     * The table of a module that is not installed has a null checksum.
     */
    private function checksums(array $tables): array
    {
        $db = $this->resource->getConnection();
        $names = array_map(fn (string $table) => $db->quoteIdentifier($this->resource->getTableName($table)), $tables);
        return array_values($db->fetchPairs('CHECKSUM TABLE ' . implode(', ', $names)));
    }
}
