<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="urn:magento:module:Magento_Store:etc/config.xsd">
    <default>
        <catalog>
            <udl_export>
                <webhook_secret backend_model="Magento\Config\Model\Config\Backend\Encrypted"/>
            </udl_export>
        </catalog>
    </default>
</config>
