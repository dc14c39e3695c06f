<?php

declare(strict_types=1);

namespace Udl\Export\Model\Scan;

use Magento\Framework\App\ResourceConnection;
use Udl\Export\Model\Export\Stock;

/**
 * Gives each product a cheap value that changes when its export may have. This sees what triggers cannot:
 * an index that is swapped in whole, and a cascading delete. And it puts no trigger in the way of an order.
 */
class Signals
{
    public function __construct(private readonly ResourceConnection $resource, private readonly Stock $stock)
    {
    }

    /**
     * A save that changes only an option's title or price shows in nothing but updated_at.
     *
     * @return array<int, ?string> Null for a product that was saved after that time, so the indexers may lack it.
     */
    public function content(int $through): array
    {
        $now = gmdate('Y-m-d H:i:s');
        $times = $this->resource->getConnection()->fetchPairs("SELECT entity_id, updated_at FROM {$this->table('catalog_product_entity')}");
        $through = gmdate('Y-m-d H:i:s', $through);
        return array_map(fn (?string $time) => $time >= $through && $time <= $now ? null : (string) $time, $times);
    }

    /**
     * @return array<int, string>
     */
    public function offers(): array
    {
        $parts = [
            $this->rows('cataloginventory_stock_item', 'product_id', 'qty, is_in_stock, manage_stock, use_config_manage_stock, '
                . 'backorders, use_config_backorders, min_qty, use_config_min_qty'),
            $this->rows('cataloginventory_stock_status', 'product_id', 'qty, stock_status'),
            $this->rows('catalog_product_relation', 'parent_id', 'child_id'),
            $this->rows('catalogrule_product_price', 'product_id', 'website_id, rule_date, rule_price') . ' WHERE customer_group_id = 0',
            // These have no product id for a trigger to log.
            $this->rows('downloadable_link_price', 'product_id', 'link_id, website_id, price')
                . " JOIN {$this->table('downloadable_link')} USING (link_id)",
            $this->rows('catalog_product_option_price', 'product_id', 'option_id, store_id, price, price_type')
                . " JOIN {$this->table('catalog_product_option')} USING (option_id)",
            $this->rows('catalog_product_option_type_price', 'product_id', 'option_type_id, store_id, price, price_type')
                . " JOIN {$this->table('catalog_product_option_type_value')} USING (option_type_id)"
                . " JOIN {$this->table('catalog_product_option')} USING (option_id)",
            $this->rows('catalog_product_bundle_selection_price', 'parent_product_id', 'selection_id, website_id, selection_price_value'),
        ];
        $db = $this->resource->getConnection();
        if ($this->stock->usesMsi()) {
            $parts[] = $this->rowsBySku('inventory_source_item', 'source_code, quantity, status');
            $parts[] = $this->rowsBySku('inventory_reservation', 'reservation_id');
            // The default stock's index is the status table above.
            foreach ($db->fetchCol("SELECT stock_id FROM {$this->table('inventory_stock')} WHERE stock_id > 1") as $stock) {
                if ($db->isTableExists($this->resource->getTableName("inventory_stock_$stock"))) {
                    $parts[] = $this->rowsBySku("inventory_stock_$stock", 'quantity, is_salable');
                }
            }
        }
        return array_map('strval', $db->fetchPairs('SELECT id, SUM(crc) FROM (' . implode(' UNION ALL ', $parts) . ') parts GROUP BY id'));
    }

    private function rows(string $table, string $id, string $columns): string
    {
        return "SELECT $id AS id, CRC32(CONCAT_WS(' ', '$table', $columns)) AS crc FROM {$this->table($table)}";
    }

    private function rowsBySku(string $table, string $columns): string
    {
        return $this->rows($table, 'entity_id', $columns) . " JOIN {$this->table('catalog_product_entity')} USING (sku)";
    }

    private function table(string $name): string
    {
        return $this->resource->getConnection()->quoteIdentifier($this->resource->getTableName($name));
    }
}
