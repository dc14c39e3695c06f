<?php

declare(strict_types=1);

namespace Udl\Export\Api;

class Change
{
    public function __construct(private readonly string $kind, private readonly int $id, private readonly int $number)
    {
    }

    /**
     * One of product, stores, categories and attributes. Only a product has an id.
     *
     * @return string
     */
    public function getKind(): string
    {
        return $this->kind;
    }

    /**
     * @return int
     */
    public function getId(): int
    {
        return $this->id;
    }

    /**
     * @return int
     */
    public function getNumber(): int
    {
        return $this->number;
    }
}
