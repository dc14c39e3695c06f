<?php

declare(strict_types=1);

namespace Udl\Export\Test\Unit;

use PHPUnit\Framework\TestCase;
use Udl\Export\Model\Scan\Barrier;
use Udl\Export\Model\Scan\Edits;
use Udl\Export\Model\Scan\Indexers;
use Udl\Export\Model\State;

class BarrierTest extends TestCase
{
    private int $logged = 5;
    private int $indexed = 0;
    private ?array $saved = null;

    public function testABusyShopPassesOnceTheIndexersReachWhatWasNoted(): void
    {
        $this->assertNull($this->await());
        [$this->logged, $this->indexed] = [9, 5];
        $this->assertSame(5, $this->await()['edits']);
        $this->assertNull($this->await());
        $this->indexed = 9;
        $this->assertSame(9, $this->await()['edits']);
    }

    public function testAStuckIndexerOrAClockThatRanAheadOnlyDelays(): void
    {
        foreach ([-600, 86400] as $shift) {
            $this->assertNull($this->await());
            $this->saved['at'] += $shift;
            $this->assertSame(5, $this->await()['edits']);
        }
    }

    private function await(): ?array
    {
        $indexers = $this->createStub(Indexers::class);
        $indexers->method('owed')->willReturn(['price' => $this->logged]);
        $indexers->method('reached')->willReturnCallback(fn (array $owed) => $this->indexed >= $owed['price']);
        $edits = $this->createStub(Edits::class);
        $edits->method('latest')->willReturn($this->logged);
        $state = $this->createStub(State::class);
        $state->method('get')->willReturn($this->saved);
        $state->method('set')->willReturnCallback(function (string $name, ?array $value): void {
            $this->saved = $value;
        });
        return (new Barrier($indexers, $edits, $state, secondsToWait: 0))->await();
    }
}
