<?php

declare(strict_types=1);

namespace Udl\Export\Model\Scan;

use Udl\Export\Model\State;

/**
 * Holds edits back until the indexers have caught up with them. It waits for where their changelogs stood
 * at one moment, because on a busy shop they are never empty.
 */
class Barrier
{
    /** A stuck indexer delays changes by this many seconds, and does not stop them. */
    private const PATIENCE = 300;

    public function __construct(
        private readonly Indexers $indexers,
        private readonly Edits $edits,
        private readonly State $state,
        private readonly int $secondsToWait = 20,
    ) {
    }

    /**
     * Returns the moment and the last edit that are covered, or null if the next run must go on waiting.
     *
     * @return ?array{at: int, edits: int}
     */
    public function await(): ?array
    {
        $carried = $this->state->get(State::BARRIER);
        $noted = $carried ?? ['at' => time(), 'edits' => $this->edits->latest(), 'indexers' => $this->indexers->owed()];
        for ($waited = 0; !$this->indexers->reached($noted['indexers']) && abs(time() - $noted['at']) < self::PATIENCE; $waited += 2) {
            if ($waited >= $this->secondsToWait) {
                $this->state->set(State::BARRIER, $noted);
                return null;
            }
            sleep(2);
        }
        if ($carried !== null) {
            $this->state->set(State::BARRIER, null);
        }
        return $noted;
    }
}
