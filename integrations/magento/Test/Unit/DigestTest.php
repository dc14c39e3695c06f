<?php

declare(strict_types=1);

namespace Udl\Export\Test\Unit;

use PHPUnit\Framework\TestCase;
use Udl\Export\Model\Digest;

class DigestTest extends TestCase
{
    private const COLOR = ['attribute_code' => 'color', 'value' => '7'];
    private const SIZE = ['attribute_code' => 'size', 'value' => '9'];
    private const MUG = ['sku' => 'mug', 'updated_at' => '2026-01-01', 'images' => ['a', 'b'], 'custom_attributes' => [self::COLOR, self::SIZE]];

    public function testASaveThatChangesNothingKeepsTheDigest(): void
    {
        $saved = ['custom_attributes' => [self::SIZE, self::COLOR], 'updated_at' => '2026-02-02'] + self::MUG;
        $this->assertSame(Digest::of(['de' => self::MUG]), Digest::of(['de' => $saved]));
    }

    public function testTheFirstSaveOfAnImportedProductKeepsTheDigest(): void
    {
        $noImage = ['attribute_code' => 'thumbnail', 'value' => 'no_selection'];
        $today = ['attribute_code' => 'special_from_date', 'value' => '2026-02-02 00:00:00'];
        $saved = ['custom_attributes' => [self::COLOR, $noImage, $today, self::SIZE]] + self::MUG;
        $this->assertSame(Digest::of(self::MUG), Digest::of($saved));
    }

    public function testAnyOtherChangeGivesAnother(): void
    {
        $changes = [[], ['sku' => 'cup'], ['images' => ['b', 'a']], ['custom_attributes' => [self::COLOR]], ['sku' => "\xff"], ['sku' => "\xfe"]];
        $digests = array_map(fn (array $change) => Digest::of($change + self::MUG), $changes);
        $this->assertSame($digests, array_unique($digests));
    }
}
