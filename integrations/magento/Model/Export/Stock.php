<?php

declare(strict_types=1);

namespace Udl\Export\Model\Export;

use Magento\Catalog\Model\Product;
use Magento\CatalogInventory\Api\StockRegistryInterface;
use Magento\Framework\Module\Manager;
use Magento\Framework\ObjectManagerInterface;
use Magento\InventoryConfigurationApi\Api\GetStockItemConfigurationInterface;
use Magento\InventoryConfigurationApi\Exception\SkuIsNotAssignedToStockException;
use Magento\InventorySalesApi\Api\GetProductSalableQtyInterface;
use Magento\InventorySalesApi\Api\IsProductSalableInterface;
use Magento\InventorySalesApi\Api\StockResolverInterface;
use Magento\Store\Api\Data\WebsiteInterface;

class Stock
{
    /**
     * MSI's services come from the object manager, since a shop may have removed them.
     */
    public function __construct(
        private readonly Manager $modules,
        private readonly ObjectManagerInterface $objects,
        private readonly StockRegistryInterface $registry,
    ) {
    }

    public function usesMsi(): bool
    {
        return $this->modules->isEnabled('Magento_InventorySales');
    }

    /**
     * The quantity is null for a product that is made of others, or whose stock is not managed.
     *
     * @return array{in_stock: bool, quantity: ?float}
     */
    public function of(Product $product, WebsiteInterface $website): array
    {
        return $this->usesMsi() ? $this->fromMsi($product, $website) : $this->fromStockItem($product);
    }

    private function fromMsi(Product $product, WebsiteInterface $website): array
    {
        $sku = (string) $product->getData('sku');
        $stock = (int) $this->objects->get(StockResolverInterface::class)->execute('website', $website->getCode())->getStockId();
        try {
            $counted = !$product->isComposite()
                && $this->objects->get(GetStockItemConfigurationInterface::class)->execute($sku, $stock)->isManageStock();
        } catch (SkuIsNotAssignedToStockException) {
            return ['in_stock' => false, 'quantity' => null];
        }
        return [
            'in_stock' => $this->objects->get(IsProductSalableInterface::class)->execute($sku, $stock),
            'quantity' => $counted ? $this->objects->get(GetProductSalableQtyInterface::class)->execute($sku, $stock) : null,
        ];
    }

    private function fromStockItem(Product $product): array
    {
        $item = $this->registry->getStockItem($product->getId());
        return [
            'in_stock' => (bool) $this->registry->getProductStockStatus($product->getId()),
            'quantity' => !$product->isComposite() && $item->getManageStock() ? (float) $item->getQty() : null,
        ];
    }
}
