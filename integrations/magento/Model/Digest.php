<?php

declare(strict_types=1);

namespace Udl\Export\Model;

final class Digest
{
    /**
     * Ignores what a save changes without changing the document: its time, and the order of its keys and attributes.
     * The first save of an imported product also sets its empty image roles to no_selection, and its special
     * price's missing first day to today. Whatever that day does to the price shows in the offer.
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
            $attributes = array_column($value['custom_attributes'], 'value', 'attribute_code');
            unset($attributes['special_from_date']);
            $value['custom_attributes'] = array_filter($attributes, fn (mixed $stored) => $stored !== 'no_selection');
        }
        unset($value['updated_at']);
        ksort($value);
        return array_map(self::canonical(...), $value);
    }
}
