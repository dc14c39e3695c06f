<?php

declare(strict_types=1);

namespace Udl\Export\Model;

use Magento\Framework\Exception\InputException;
use Udl\Export\Api\Changes;
use Udl\Export\Api\ExportInterface;
use Udl\Export\Model\Export\Offers;

class Export implements ExportInterface
{
    private const MAX_CHANGES = 1000;
    private const MAX_IDS = 200;

    public function __construct(
        private readonly Entries $entries,
        private readonly State $state,
        private readonly Offers $offers,
    ) {
    }

    public function changes(int $since = 0, int $limit = self::MAX_CHANGES): Changes
    {
        $items = $this->entries->since(max($since, 0), max(1, min($limit, self::MAX_CHANGES)));
        return new Changes(
            (string) $this->state->get(State::EPOCH),
            $this->entries->latest(),
            (int) $this->state->get(State::SCANNED_AT),
            $items,
        );
    }

    public function offers(string $ids): array
    {
        $list = explode(',', $ids, self::MAX_IDS + 1);
        if (count($list) > self::MAX_IDS || array_filter($list, 'ctype_digit') !== $list) {
            throw new InputException(__('ids must be 1 to %1 product ids, with commas between them.', self::MAX_IDS));
        }
        return array_values($this->offers->read(array_map('intval', $list)));
    }
}
