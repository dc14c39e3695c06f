<?php

declare(strict_types=1);

namespace Udl\Export\Model;

/**
 * What must be exported again. A greater value includes the lesser and goes first.
 */
enum Due: int
{
    case Nothing = 0;
    /** The offer, because something changed for the whole shop. */
    case Rescan = 1;
    case Offer = 2;
    case Everything = 3;
}
