<?php

declare(strict_types=1);

namespace Udl\Export\Test\Unit;

use PHPUnit\Framework\TestCase;
use Udl\Export\Model\Due;
use Udl\Export\Model\Entries;
use Udl\Export\Model\Export\Documents;
use Udl\Export\Model\Export\Offers;
use Udl\Export\Model\Notifier;
use Udl\Export\Model\Scan;
use Udl\Export\Model\State;

class ScanTest extends TestCase
{
    public function testAProductThatCannotBeExportedStopsNoOtherAndARescanReadsNoContent(): void
    {
        $documents = $this->createStub(Documents::class);
        $documents->method('inEachView')->willReturnCallback(fn (callable $read) => ['default' => $read()]);
        $documents->method('products')->willReturnCallback(fn (array $ids) => in_array(2, $ids) ? throw new \TypeError() : []);
        $entries = $this->createMock(Entries::class);
        $entries->method('due')->willReturn([1 => Due::Everything, 2 => Due::Everything, 3 => Due::Rescan], []);
        $entries->expects($this->once())->method('settle')->willReturnCallback(function (string $kind, array $digests): void {
            $this->assertSame([1 => ['content', 'offer'], 2 => ['content', 'offer'], 3 => ['offer']], array_map('array_keys', $digests));
        });
        $logger = $this->createMock(\Psr\Log\LoggerInterface::class);
        $logger->expects($this->once())->method('error')->with($this->stringContains('product 2'));

        (new Scan(
            $this->createStub(Scan\Barrier::class),
            $this->createStub(Scan\Edits::class),
            $this->createStub(Scan\Signals::class),
            $this->createStub(Scan\Shop::class),
            $entries,
            $documents,
            $this->createStub(Offers::class),
            $this->createStub(Notifier::class),
            $this->createConfiguredMock(State::class, ['get' => 'an epoch']),
            $logger,
        ))->execute();
    }
}
