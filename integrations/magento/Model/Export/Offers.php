<?php

declare(strict_types=1);

namespace Udl\Export\Model\Export;

use Magento\Catalog\Model\Product;
use Magento\Catalog\Model\Product\Attribute\Source\Status;
use Magento\Catalog\Model\ResourceModel\Product\CollectionFactory;
use Magento\Customer\Api\Data\GroupInterface;
use Magento\Framework\ObjectManager\ResetAfterRequestInterface;
use Magento\Framework\Pricing\Amount\AmountInterface;
use Magento\Store\Model\StoreManagerInterface;

/**
 * Prices products with the classes that the storefront uses, so rules, tax and other modules' changes all apply.
 */
class Offers
{
    /**
     * @param ResetAfterRequestInterface[] $priceCaches These remember a bundle's price without its store view.
     */
    public function __construct(
        private readonly CollectionFactory $collections,
        private readonly StoreManagerInterface $stores,
        private readonly Stock $stock,
        private readonly Surcharges $surcharges,
        private readonly array $priceCaches = [],
    ) {
    }

    /**
     * Leaves out a product that the current store view does not sell. One that cannot be priced has an error, and stops no other.
     *
     * @param int[] $ids
     * @return array<int, array>
     */
    public function read(array $ids): array
    {
        foreach ($this->priceCaches as $cache) {
            $cache->_resetState();
        }
        $store = $this->stores->getStore();
        $products = $this->collections->create()
            ->setStoreId($store->getId())
            // Without this flag the collection drops sold-out products.
            ->setFlag('has_stock_status_filter', true)
            ->addIdFilter($ids)
            ->addWebsiteFilter($store->getWebsiteId())
            ->addAttributeToSelect('*')
            ->addAttributeToFilter('status', Status::STATUS_ENABLED)
            ->addTierPriceData()
            ->addOptionsToResult();
        $offers = [];
        foreach ($products as $product) {
            $id = (int) $product->getId();
            // In cron, the cart's price model applies rules only to a product that names a customer group.
            $product->setCustomerGroupId(GroupInterface::NOT_LOGGED_IN_ID);
            try {
                $offers[$id] = ['id' => $id, 'price' => $this->price($product), 'surcharges' => $this->choices($product)]
                    + $this->stock->of($product, $store->getWebsite());
            } catch (\Throwable $failure) {
                $offers[$id] = ['id' => $id, 'error' => $failure::class . ': ' . $failure->getMessage()];
            }
        }
        return $offers;
    }

    private function price(Product $product): ?array
    {
        // UDL prices these by their children.
        if (in_array($product->getTypeId(), ['configurable', 'grouped'], true)) {
            return null;
        }
        $prices = $product->getPriceInfo();
        [$regular, $final] = [$prices->getPrice('regular_price'), $prices->getPrice('final_price')];
        $price = ['currency' => $this->stores->getStore()->getCurrentCurrencyCode(), 'final' => $this->shown($final->getMinimalPrice())];
        if ($product->getTypeId() === 'bundle') {
            return $price + [
                'regular' => $this->shown($regular->getMinimalPrice()),
                'max_regular' => $this->shown($regular->getMaximalPrice()),
                'max_final' => $this->shown($final->getMaximalPrice()),
            ];
        }
        return $price + [
            'regular' => $this->shown($regular->getAmount()),
            'tiers' => array_map(
                fn (array $tier) => ['quantity' => (float) $tier['price_qty'], 'price' => $this->shown($tier['price'])],
                array_values($prices->getPrice('tier_price')->getTierPriceList()),
            ),
        ];
    }

    private function choices(Product $product): array
    {
        $choices = [];
        foreach ($this->surcharges->of($product) as $choice => $amount) {
            $choices[] = ['choice' => $choice, 'price' => $this->shown($amount)];
        }
        return $choices;
    }

    private function shown(AmountInterface $amount): string
    {
        return number_format((float) $amount->getValue(), 2, '.', '');
    }
}
