<?php

declare(strict_types=1);

namespace Udl\Export\Model;

use Psr\Log\LoggerInterface;
use Udl\Export\Model\Export\Documents;
use Udl\Export\Model\Export\Offers;
use Udl\Export\Model\Scan\Barrier;
use Udl\Export\Model\Scan\Edits;
use Udl\Export\Model\Scan\Shop;
use Udl\Export\Model\Scan\Signals;

/**
 * The cron job, and all of the module's work. No code of the module runs in a save or a checkout.
 */
class Scan
{
    private const SECONDS_PER_RUN = 50;
    private const PRODUCTS_PER_BATCH = 50;

    public function __construct(
        private readonly Barrier $barrier,
        private readonly Edits $edits,
        private readonly Signals $signals,
        private readonly Shop $shop,
        private readonly Entries $entries,
        private readonly Documents $documents,
        private readonly Offers $offers,
        private readonly Notifier $notifier,
        private readonly State $state,
        private readonly LoggerInterface $logger,
    ) {
    }

    public function execute(): void
    {
        if ($this->state->get(State::EPOCH) === null) {
            return;
        }
        $deadline = time() + self::SECONDS_PER_RUN;
        $this->edits->watch();
        $passed = $this->barrier->await();
        if ($passed !== null) {
            $this->edits->collect($passed['edits']);
            $this->entries->compare('content_signal', $this->signals->content($passed['at']), Due::Everything);
            $this->entries->compare('offer_signal', $this->signals->offers(), Due::Offer);
            $this->shop->compare();
        }
        do {
            $due = $this->entries->due(self::PRODUCTS_PER_BATCH);
            if ($due) {
                $this->entries->settle(Entries::PRODUCT, $this->digestsDespiteFailures($due));
            }
            $this->notifier->deliver();
        } while ($due && time() < $deadline);
        $this->state->set(State::SCANNED_AT, time());
    }

    /**
     * A product that cannot be exported counts as changed, so that UDL reads it, reports it and retries.
     * Both of its digests are replaced, or a price that later went back to the last exported one would not be announced.
     *
     * @param array<int, Due> $due
     */
    private function digestsDespiteFailures(array $due): array
    {
        try {
            return $this->digests($due);
        } catch (\Throwable $failure) {
            if (count($due) === 1) {
                $this->logger->error('UDL export cannot read product ' . key($due), ['exception' => $failure]);
                return [key($due) => array_fill_keys(['content', 'offer'], Digest::of(microtime()))];
            }
            return array_replace(...array_map($this->digestsDespiteFailures(...), array_chunk($due, intdiv(count($due), 2), true)));
        }
    }

    private function digests(array $due): array
    {
        $edited = array_keys($due, Due::Everything, true);
        $views = $this->documents->inEachView(fn () => [
            'content' => $edited ? $this->documents->products($edited) : [],
            'offer' => $this->offers->read(array_keys($due)),
        ]);
        $digests = [];
        foreach ($due as $id => $what) {
            foreach ($what === Due::Everything ? ['content', 'offer'] : ['offer'] as $part) {
                $digests[$id][$part] = Digest::of(array_map(fn (array $view) => $view[$part][$id] ?? null, $views));
            }
        }
        return $digests;
    }
}
