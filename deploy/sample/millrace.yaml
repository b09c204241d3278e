connections:
  sample-shop:
    type: postgres
    url: ${SAMPLE_SERVER}/shop
  sample-warehouse:
    type: postgres
    url: ${SAMPLE_SERVER}/warehouse

syncs:
  sample:
    destination: { type: postgres, connection: sample-warehouse }

listeners:
  sample:
    eventConnectorType: postgres-cdc
    connectionAttributes: { connection: sample-shop }
    topic:
      tables: [public.customers, public.products, public.orders]
    dataSyncConfig: sample
    status: Enabled
