<?php

declare(strict_types=1);

namespace Udl\Export\Model;

use Magento\Framework\App\Config\ScopeConfigInterface;
use Magento\Framework\HTTP\ClientInterface;
use Psr\Log\LoggerInterface;

/**
 * Tells UDL that there are changes to pull. The outbox is the gap between the latest change and the last one delivered.
 */
class Notifier
{
    private bool $failed = false;

    public function __construct(
        private readonly ScopeConfigInterface $config,
        private readonly ClientInterface $http,
        private readonly Entries $entries,
        private readonly State $state,
        private readonly LoggerInterface $logger,
    ) {
    }

    /**
     * After a failure it leaves the event to the next run, so that a slow UDL cannot hold up the scan.
     */
    public function deliver(): void
    {
        $url = (string) $this->config->getValue('catalog/udl_export/webhook_url');
        if ($url === '' || $this->failed) {
            return;
        }
        $latest = $this->entries->latest();
        if ($latest === (int) $this->state->get(State::DELIVERED)) {
            return;
        }
        try {
            $this->post($url, json_encode(['meta' => ['event_type' => 'export_changed'], 'data' => ['latest' => $latest]]));
            $this->state->set(State::DELIVERED, $latest);
        } catch (\Exception $failure) {
            $this->failed = true;
            $this->logger->warning('UDL export will send its event again: ' . $failure->getMessage());
        }
    }

    private function post(string $url, string $body): void
    {
        $secret = (string) $this->config->getValue('catalog/udl_export/webhook_secret');
        $this->http->setTimeout(5);
        $this->http->setHeaders(['Content-Type' => 'application/json', 'X-Magento-Signature' => hash_hmac('sha256', $body, $secret)]);
        $this->http->post($url, $body);
        if (intdiv((int) $this->http->getStatus(), 100) !== 2) {
            throw new \RuntimeException("UDL answered {$this->http->getStatus()}");
        }
    }
}
