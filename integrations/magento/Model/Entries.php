<?php

declare(strict_types=1);

namespace Udl\Export\Model;

use Magento\Framework\App\ResourceConnection;
use Magento\Framework\DB\Adapter\AdapterInterface;
use Udl\Export\Api\Change;

/**
 * One table is the queue of work, the list of changes and the tombstones. Only the scan writes it, so numbers commit in order.
 */
class Entries
{
    public const TABLE = 'udl_export_entry';
    public const PRODUCT = 'product';

    public function __construct(private readonly ResourceConnection $resource)
    {
    }

    public function latest(): int
    {
        return (int) $this->db()->fetchOne($this->db()->select()->from($this->table(), 'MAX(number)'));
    }

    /**
     * @return Change[]
     */
    public function since(int $number, int $limit): array
    {
        $select = $this->db()->select()->from($this->table())->where('number > ?', $number)->order('number')->limit($limit);
        return array_map(
            fn (array $row) => new Change($row['kind'], (int) $row['entity_id'], (int) $row['number']),
            $this->db()->fetchAll($select),
        );
    }

    /**
     * Also marks the products that contain these, whose price and stock follow their parts.
     *
     * @param int[] $ids
     */
    public function mark(array $ids, Due $due): void
    {
        foreach (array_chunk($ids, 1000) as $chunk) {
            $parents = $this->db()->select()->from($this->resource->getTableName('catalog_product_relation'), 'parent_id')
                ->where('child_id IN (?)', $chunk);
            $this->raise($chunk, $due);
            $this->raise($this->db()->fetchCol($parents), Due::Offer);
        }
    }

    public function markAll(Due $due): void
    {
        $this->db()->update($this->table(), ['due' => $due->value], ['kind = ?' => self::PRODUCT, 'due < ?' => $due->value]);
    }

    /**
     * Marks the products whose signal differs from the stored one or has gone, and stores the new.
     *
     * @param array<int, ?string> $signals A null leaves that product for a later scan.
     */
    public function compare(string $column, array $signals, Due $due): void
    {
        $stored = $this->db()->fetchPairs(
            $this->db()->select()->from($this->table(), ['entity_id', $column])->where('kind = ?', self::PRODUCT),
        );
        $rows = [];
        foreach ($signals + array_fill_keys(array_keys($stored), '') as $id => $signal) {
            if ($signal !== null && $signal !== ($stored[$id] ?? '')) {
                $rows[] = ['kind' => self::PRODUCT, 'entity_id' => $id, $column => $signal];
            }
        }
        // Marks come first, so that a crash in between repeats work and loses none.
        $this->mark(array_column($rows, 'entity_id'), $due);
        foreach (array_chunk($rows, 1000) as $chunk) {
            $this->db()->insertOnDuplicate($this->table(), $chunk, [$column]);
        }
    }

    /**
     * @return array<int, Due>
     */
    public function due(int $limit): array
    {
        $select = $this->db()->select()->from($this->table(), ['entity_id', 'due'])->where('due > 0')->order('due DESC')->limit($limit);
        return array_map(fn ($due) => Due::from((int) $due), $this->db()->fetchPairs($select));
    }

    /**
     * Clears what was due, and gives a new number to each entity whose digests differ.
     *
     * @param array<int, array{content?: string, offer?: string}> $digests
     */
    public function settle(string $kind, array $digests): void
    {
        $stored = $this->db()->fetchAssoc(
            $this->db()->select()->from($this->table(), ['entity_id', 'content', 'offer', 'number'])
                ->where('kind = ?', $kind)->where('entity_id IN (?)', array_keys($digests)),
        );
        $number = $this->latest();
        $rows = [];
        foreach ($digests as $id => $fresh) {
            $row = array_merge(['entity_id' => $id, 'content' => '', 'offer' => '', 'number' => 0], $stored[$id] ?? []);
            if (array_diff_assoc($fresh, $row)) {
                $row['number'] = ++$number;
            }
            $rows[] = array_merge($row, $fresh, ['kind' => $kind, 'due' => Due::Nothing->value]);
        }
        $this->db()->insertOnDuplicate($this->table(), $rows, ['content', 'offer', 'number', 'due']);
    }

    private function raise(array $ids, Due $due): void
    {
        if ($ids) {
            $rows = array_map(fn ($id) => ['kind' => self::PRODUCT, 'entity_id' => $id, 'due' => $due->value], array_values($ids));
            $this->db()->insertOnDuplicate($this->table(), $rows, ['due' => new \Zend_Db_Expr("GREATEST(due, $due->value)")]);
        }
    }

    private function db(): AdapterInterface
    {
        return $this->resource->getConnection();
    }

    private function table(): string
    {
        return $this->resource->getTableName(self::TABLE);
    }
}
