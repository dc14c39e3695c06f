<?php

declare(strict_types=1);

namespace Udl\Export\Model\Export;

use Magento\Catalog\Model\Product;
use Magento\Catalog\Pricing\Price\CustomOptionPriceInterface;
use Magento\Framework\Pricing\Amount\AmountInterface;

/**
 * What each of a shopper's choices adds to a price, as the product's page shows it.
 */
class Surcharges
{
    /**
     * @return iterable<string, AmountInterface> By the kind of choice and its id, such as "link/4".
     */
    public function of(Product $product): iterable
    {
        yield from $this->customOptions($product);
        if ($product->getTypeId() === 'downloadable' && $product->getLinksPurchasedSeparately()) {
            foreach ($product->getTypeInstance()->getLinks($product) as $link) {
                yield "link/{$link->getId()}" => $product->getPriceInfo()->getPrice('link_price')->getLinkAmount($link);
            }
        }
        // The parts of a bundle without a fixed price have prices of their own.
        if ($product->getTypeId() === 'bundle' && $product->getPriceType()) {
            $type = $product->getTypeInstance();
            $prices = $product->getPriceInfo()->getPrice('bundle_option');
            foreach ($type->getSelectionsCollection($type->getOptionsIds($product), $product) as $selection) {
                yield "selection/{$selection->getSelectionId()}" => $prices->getOptionSelectionAmount($selection);
            }
        }
    }

    /**
     * Leaves out percentages, which UDL serves as they are.
     */
    private function customOptions(Product $product): iterable
    {
        foreach ($product->getOptions() ?? [] as $option) {
            $kind = $option->getValues() ? 'value' : 'option';
            foreach ($option->getValues() ?: [$option] as $choice) {
                if ($choice->getPrice() !== null && $choice->getPriceType() !== 'percent') {
                    yield "$kind/{$choice->getId()}" => $product->getPriceInfo()->getPrice('custom_option_price')
                        ->getCustomAmount($choice->getPrice(), null, [CustomOptionPriceInterface::CONFIGURATION_OPTION_FLAG => true]);
                }
            }
        }
    }
}
