<?php

declare(strict_types=1);

namespace Udl\Export\Model;

final class Digest
{
    /**
     * Ignores what a save changes without changing the document: its time, and the order of its keys and attributes.
     */
    public static function of(mixed $document): string
    {
        return hash('xxh128', serialize(self::canonical($document)));
    }

    private static function canonical(mixed $value): mixed
    {
        if (!is_array($value)) {
            return $value;
        }
        if (is_array($value['custom_attributes'] ?? null)) {
            $value['custom_attributes'] = array_column($value['custom_attributes'], 'value', 'attribute_code');
        }
        unset($value['updated_at']);
        ksort($value);
        return array_map(self::canonical(...), $value);
    }
}
