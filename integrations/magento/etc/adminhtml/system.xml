<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="urn:magento:module:Magento_Config:etc/system_file.xsd">
    <system>
        <section id="catalog">
            <group id="udl_export" sortOrder="2000" showInDefault="1">
                <label>UDL Export</label>
                <field id="webhook_url" type="text" sortOrder="10" showInDefault="1">
                    <label>Webhook URL</label>
                    <comment>Ends in /_webhooks/{source}/sync. Without it, changes wait for UDL's next poll.</comment>
                </field>
                <field id="webhook_secret" type="obscure" sortOrder="20" showInDefault="1">
                    <label>Webhook Secret</label>
                    <backend_model>Magento\Config\Model\Config\Backend\Encrypted</backend_model>
                </field>
            </group>
        </section>
    </system>
</config>
