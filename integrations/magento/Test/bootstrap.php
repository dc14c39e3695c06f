<?php

declare(strict_types=1);

// The unit tests need no Magento: they replace every class of ours that would reach it.
spl_autoload_register(function (string $class): void {
    if (str_starts_with($class, 'Udl\\Export\\')) {
        require dirname(__DIR__) . '/' . strtr(substr($class, strlen('Udl\\Export\\')), '\\', '/') . '.php';
    }
});

require_once 'Psr/Log/autoload.php';
