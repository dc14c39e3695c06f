<?php

declare(strict_types=1);

namespace Udl\Export\Console;

use Symfony\Component\Console\Command\Command;
use Symfony\Component\Console\Input\InputInterface;
use Symfony\Component\Console\Output\OutputInterface;
use Udl\Export\Setup\Uninstall;

/**
 * Magento's module:uninstall runs Setup/Uninstall.php only for a module that Composer installed.
 */
class UninstallCommand extends Command
{
    public function __construct(private readonly Uninstall $uninstall)
    {
        parent::__construct('udl:export:uninstall');
        $this->setDescription("Removes the UDL export module's triggers, tables and settings");
    }

    protected function execute(InputInterface $input, OutputInterface $output): int
    {
        $this->uninstall->removeData();
        $output->writeln('Removed. Now run bin/magento module:disable Udl_Export, and delete its files.');
        return Command::SUCCESS;
    }
}
