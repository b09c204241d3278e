mode: standalone
connectors: [{ name: salesforce }]
trial: { enabled: true, storageClass: fast }
ingress: { enabled: true, host: millrace.example.com }
networkPolicy:
  enabled: true
  egress: [{ ports: [{ port: 443 }] }]
