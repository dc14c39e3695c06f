<?php

declare(strict_types=1);

namespace Udl\Export\Setup;

use Magento\Framework\Setup\InstallSchemaInterface;
use Magento\Framework\Setup\ModuleContextInterface;
use Magento\Framework\Setup\SchemaSetupInterface;
use Udl\Export\Model\Entries;
use Udl\Export\Model\State;

/**
 * Begins an epoch if the list of changes is empty, as it is after an install, or after disabling the module dropped its table.
 */
class Recurring implements InstallSchemaInterface
{
    public function __construct(private readonly Entries $entries, private readonly State $state)
    {
    }

    public function install(SchemaSetupInterface $setup, ModuleContextInterface $context): void
    {
        // A setup:upgrade that also enables the module may leave its table to the next one.
        if ($setup->tableExists(Entries::TABLE) && $this->entries->latest() === 0) {
            $this->state->clear();
            $this->state->set(State::EPOCH, bin2hex(random_bytes(8)));
            $this->state->set(State::SCANNED_AT, time());
        }
    }
}
