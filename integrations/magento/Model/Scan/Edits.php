<?php

declare(strict_types=1);

namespace Udl\Export\Model\Scan;

use Magento\Framework\App\ResourceConnection;
use Magento\Framework\Mview\ViewInterfaceFactory;
use Udl\Export\Model\Due;
use Udl\Export\Model\Entries;

/**
 * Takes the ids that the triggers of etc/mview.xml have logged.
 */
class Edits
{
    public const VIEW = 'udl_export';

    public function __construct(
        private readonly ResourceConnection $resource,
        private readonly ViewInterfaceFactory $views,
        private readonly Entries $entries,
    ) {
    }

    /**
     * Creates the triggers once. The setup:upgrade that first enables a module does not know its views yet.
     */
    public function watch(): void
    {
        $this->views->create()->load(self::VIEW)->subscribe();
    }

    public function latest(): int
    {
        $db = $this->resource->getConnection();
        return (int) $db->fetchOne($db->select()->from($this->changelog(), 'MAX(version_id)'));
    }

    /**
     * Deletes the rows that it has read and keeps no cursor, which would skip the rows of a long import that commits late.
     */
    public function collect(int $through): void
    {
        $db = $this->resource->getConnection();
        $select = $db->select()->from($this->changelog(), ['version_id', 'entity_id'])->where('version_id <= ?', $through)->limit(1000);
        while ($rows = $db->fetchPairs($select)) {
            $this->entries->mark(array_unique($rows), Due::Everything);
            $db->delete($this->changelog(), ['version_id IN (?)' => array_keys($rows)]);
        }
    }

    private function changelog(): string
    {
        return $this->resource->getTableName(self::VIEW . '_cl');
    }
}
