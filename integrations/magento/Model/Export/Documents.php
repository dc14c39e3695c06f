<?php

declare(strict_types=1);

namespace Udl\Export\Model\Export;

use Magento\Catalog\Api\CategoryListInterface;
use Magento\Catalog\Api\ProductAttributeRepositoryInterface;
use Magento\Catalog\Api\ProductRepositoryInterface;
use Magento\Directory\Api\CurrencyInformationAcquirerInterface;
use Magento\Framework\Api\SearchCriteriaBuilder;
use Magento\Framework\Webapi\ServiceOutputProcessor;
use Magento\Store\Api\StoreConfigManagerInterface;
use Magento\Store\Model\StoreManagerInterface;

/**
 * Gives what the web API would send in the current store view.
 */
class Documents
{
    public function __construct(
        private readonly ServiceOutputProcessor $output,
        private readonly SearchCriteriaBuilder $criteria,
        private readonly ProductRepositoryInterface $products,
        private readonly CategoryListInterface $categories,
        private readonly ProductAttributeRepositoryInterface $attributes,
        private readonly StoreManagerInterface $stores,
        private readonly StoreConfigManagerInterface $storeConfigs,
        private readonly CurrencyInformationAcquirerInterface $currencies,
    ) {
    }

    /**
     * @param int[] $ids
     * @return array<int, array>
     */
    public function products(array $ids): array
    {
        $found = $this->products->getList($this->criteria->addFilter('entity_id', $ids, 'in')->create());
        return array_column($this->output->process($found, ProductRepositoryInterface::class, 'getList')['items'], null, 'id');
    }

    public function categories(): array
    {
        $found = $this->categories->getList($this->criteria->create());
        return array_column($this->output->process($found, CategoryListInterface::class, 'getList')['items'], null, 'id');
    }

    public function attributes(): array
    {
        $found = $this->attributes->getList($this->criteria->create());
        return array_column($this->output->process($found, ProductAttributeRepositoryInterface::class, 'getList')['items'], null, 'attribute_code');
    }

    public function store(): array
    {
        $store = $this->stores->getStore();
        return [
            $store->getRootCategoryId(),
            $store->getWebsite()->getCode(),
            $this->output->process($this->storeConfigs->getStoreConfigs([$store->getCode()]), StoreConfigManagerInterface::class, 'getStoreConfigs'),
            $this->output->process($this->currencies->getCurrencyInfo(), CurrencyInformationAcquirerInterface::class, 'getCurrencyInfo'),
        ];
    }

    /**
     * Calls $read in each active store view, and returns the results by the view's code.
     */
    public function inEachView(callable $read): array
    {
        $before = $this->stores->getStore()->getId();
        $results = [];
        try {
            foreach ($this->stores->getStores() as $store) {
                if ($store->isActive()) {
                    $this->stores->setCurrentStore($store->getId());
                    $results[$store->getCode()] = $read();
                }
            }
        } finally {
            $this->stores->setCurrentStore($before);
        }
        return $results;
    }
}
