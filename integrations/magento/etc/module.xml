<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="urn:magento:framework:Module/etc/module.xsd">
    <module name="Udl_Export">
        <sequence>
            <module name="Magento_Bundle"/>
            <module name="Magento_CatalogInventory"/>
            <module name="Magento_CatalogRule"/>
            <module name="Magento_ConfigurableProduct"/>
            <module name="Magento_Downloadable"/>
            <module name="Magento_Indexer"/>
        </sequence>
    </module>
</config>
