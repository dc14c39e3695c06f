<?php

declare(strict_types=1);

namespace Udl\Export\Api;

/**
 * Magento's web API reads the types from these comments.
 */
interface ExportInterface
{
    /**
     * Lists what has changed after a number, oldest first, and each thing once.
     *
     * @param int $since
     * @param int $limit
     * @return \Udl\Export\Api\Changes
     */
    public function changes(int $since = 0, int $limit = 1000): Changes;

    /**
     * Gives a guest's prices and the stock in the store view of the URL.
     *
     * @param string $ids Up to 200 product ids, with commas between them.
     * @return mixed[]
     */
    public function offers(string $ids): array;
}
