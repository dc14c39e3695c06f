<?php

declare(strict_types=1);

namespace Udl\Export\Setup;

use Magento\Framework\App\ResourceConnection;
use Magento\Framework\Mview\ViewInterfaceFactory;
use Magento\Framework\Setup\ModuleContextInterface;
use Magento\Framework\Setup\SchemaSetupInterface;
use Magento\Framework\Setup\UninstallInterface;
use Udl\Export\Model\Entries;
use Udl\Export\Model\Scan\Edits;
use Udl\Export\Model\State;

class Uninstall implements UninstallInterface
{
    public function __construct(
        private readonly ResourceConnection $resource,
        private readonly ViewInterfaceFactory $views,
        private readonly State $state,
    ) {
    }

    public function uninstall(SchemaSetupInterface $setup, ModuleContextInterface $context): void
    {
        $this->removeData();
    }

    public function removeData(): void
    {
        // Without an epoch, a scan that cron still starts does nothing.
        $this->state->clear();
        $db = $this->resource->getConnection();
        // The triggers go before the table that they write, or a save would fail in between.
        $this->views->create()->load(Edits::VIEW)->unsubscribe();
        $db->dropTable($this->resource->getTableName(Edits::VIEW . '_cl'));
        $db->dropTable($this->resource->getTableName(Entries::TABLE));
        $db->delete($this->resource->getTableName('mview_state'), ['view_id = ?' => Edits::VIEW]);
        $db->delete($this->resource->getTableName('cron_schedule'), ['job_code = ?' => 'udl_export_scan']);
        $db->delete($this->resource->getTableName('core_config_data'), ['path LIKE ?' => 'catalog/udl\_export/%']);
    }
}
