<?php

declare(strict_types=1);

namespace Udl\Export\Model\Scan;

use Magento\Framework\App\ResourceConnection;
use Magento\Framework\Indexer\ConfigInterface;

/**
 * Reads the progress of the price, rule and stock indexers from their tables, since Magento's models would cache it.
 */
class Indexers
{
    /** Each has a view of the same name. */
    private const NAMES = ['catalogrule_rule', 'catalogrule_product', 'catalog_product_price', 'cataloginventory_stock', 'inventory'];

    public function __construct(private readonly ResourceConnection $resource, private readonly ConfigInterface $config)
    {
    }

    /**
     * @return array<string, int> The end of the changelog of each indexer that runs by schedule.
     */
    public function owed(): array
    {
        $db = $this->resource->getConnection();
        $owed = [];
        foreach (array_keys($this->done()) as $name) {
            $owed[$name] = (int) $db->fetchOne($db->select()->from($this->resource->getTableName($name . '_cl'), 'MAX(version_id)'));
        }
        return $owed;
    }

    /**
     * @param array<string, int> $owed
     */
    public function reached(array $owed): bool
    {
        foreach ($this->done() as $name => $version) {
            if ($version < ($owed[$name] ?? 0)) {
                return false;
            }
        }
        $db = $this->resource->getConnection();
        return !$db->fetchOne(
            $db->select()->from($this->resource->getTableName('indexer_state'), 'COUNT(*)')
                ->where('indexer_id IN (?)', $this->installed())->where('status IN (?)', ['invalid', 'working']),
        );
    }

    private function done(): array
    {
        $db = $this->resource->getConnection();
        return $db->fetchPairs(
            $db->select()->from($this->resource->getTableName('mview_state'), ['view_id', 'version_id'])
                ->where('view_id IN (?)', $this->installed())->where('mode = ?', 'enabled'),
        );
    }

    private function installed(): array
    {
        return array_intersect(self::NAMES, array_keys($this->config->getIndexers()));
    }
}
