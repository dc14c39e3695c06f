<?php

declare(strict_types=1);

namespace Udl\Export\Model\Export;

use Magento\Catalog\Model\Product;
use Magento\Catalog\Pricing\Price\CustomOptionPriceInterface;
use Magento\Framework\Pricing\Amount\AmountInterface;

/**
 * What each of a shopper's choices adds to a price in the cart.
 *
 * The amounts come from the cart's price model, in the base currency, and are converted last. The classes behind
 * the product's page compare a converted price with a rule's unconverted one, so their percentages can be wrong.
 */
class Surcharges
{
    /**
     * @return iterable<string, AmountInterface> By the kind of choice and its id, such as "link/4".
     */
    public function of(Product $product): iterable
    {
        foreach ([$this->customOptions($product), $this->links($product), $this->selections($product)] as $amounts) {
            foreach ($amounts as $choice => $amount) {
                yield $choice => $product->getPriceInfo()->getPrice('custom_option_price')
                    ->getCustomAmount((float) $amount, null, [CustomOptionPriceInterface::CONFIGURATION_OPTION_FLAG => true]);
            }
        }
    }

    /**
     * UDL serves a percentage as it is, except on a bundle. There it applies to the price without the parts, which UDL does not serve.
     */
    private function customOptions(Product $product): iterable
    {
        foreach ($product->getOptions() ?? [] as $option) {
            $kind = $option->getValues() ? 'value' : 'option';
            foreach ($option->getValues() ?: [$option] as $choice) {
                if ($choice->getPrice() === null) {
                    continue;
                }
                if ($choice->getPriceType() !== 'percent') {
                    yield "$kind/{$choice->getId()}" => $choice->getPrice();
                } elseif ($product->getTypeId() === 'bundle') {
                    yield "$kind/{$choice->getId()}" => $product->getPriceModel()->getFinalPrice(1, clone $product) * $choice->getPrice() / 100;
                }
            }
        }
    }

    private function links(Product $product): iterable
    {
        if ($product->getTypeId() === 'downloadable' && $product->getLinksPurchasedSeparately()) {
            foreach ($product->getTypeInstance()->getLinks($product) as $link) {
                yield "link/{$link->getId()}" => $link->getPrice();
            }
        }
    }

    /**
     * The parts of a bundle without a fixed price have prices of their own.
     */
    private function selections(Product $product): iterable
    {
        if ($product->getTypeId() === 'bundle' && $product->getPriceType()) {
            $type = $product->getTypeInstance();
            foreach ($type->getSelectionsCollection($type->getOptionsIds($product), $product) as $selection) {
                yield "selection/{$selection->getSelectionId()}"
                    => $product->getPriceModel()->getSelectionFinalTotalPrice($product, $selection, 1, 1);
            }
        }
    }
}
