<?php

declare(strict_types=1);

namespace Udl\Export\Model;

use Magento\Framework\FlagManager;

/**
 * The few values that the module keeps between runs.
 */
class State
{
    public const EPOCH = 'udl_export_epoch';
    public const SCANNED_AT = 'udl_export_scanned_at';
    public const BARRIER = 'udl_export_barrier';
    public const SHOP_SIGNALS = 'udl_export_shop_signals';
    public const DELIVERED = 'udl_export_delivered';

    public function __construct(private readonly FlagManager $flags)
    {
    }

    public function get(string $name): mixed
    {
        return $this->flags->getFlagData($name);
    }

    public function set(string $name, mixed $value): void
    {
        $value === null ? $this->flags->deleteFlag($name) : $this->flags->saveFlag($name, $value);
    }

    public function clear(): void
    {
        foreach ([self::EPOCH, self::SCANNED_AT, self::BARRIER, self::SHOP_SIGNALS, self::DELIVERED] as $name) {
            $this->set($name, null);
        }
    }
}
