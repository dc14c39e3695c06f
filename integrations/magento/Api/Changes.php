<?php

declare(strict_types=1);

namespace Udl\Export\Api;

class Changes
{
    public function __construct(
        private readonly string $epoch,
        private readonly int $latest,
        private readonly int $scannedAt,
        private readonly array $items,
    ) {
    }

    /**
     * Numbers can be compared only within one epoch. Installing the module begins one.
     *
     * @return string
     */
    public function getEpoch(): string
    {
        return $this->epoch;
    }

    /**
     * @return int
     */
    public function getLatest(): int
    {
        return $this->latest;
    }

    /**
     * When a scan last ended, or else when the module was installed, in Unix seconds.
     *
     * @return int
     */
    public function getScannedAt(): int
    {
        return $this->scannedAt;
    }

    /**
     * @return \Udl\Export\Api\Change[]
     */
    public function getItems(): array
    {
        return $this->items;
    }
}
