<?php

declare(strict_types=1);

namespace Udl\Export\Model\Scan;

use Magento\Framework\Mview\ActionInterface;
use Udl\Export\Model\Due;
use Udl\Export\Model\Entries;

/**
 * What Magento calls if something updates every view. The scan reads the changelog itself, through Edits.
 */
class MviewAction implements ActionInterface
{
    public function __construct(private readonly Entries $entries)
    {
    }

    /**
     * @param int[] $ids
     */
    public function execute($ids): void
    {
        $this->entries->mark($ids, Due::Everything);
    }
}
