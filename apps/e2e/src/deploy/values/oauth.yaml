# Kafka by OAuth, in a cluster that assigns user ids, with what can be left out left out.
kafka:
  sasl:
    mechanism: OAUTHBEARER
    oauth:
      tokenUrl: https://login.example.com/token
      clientId: millrace
      scope: kafka
      extensions: { logicalCluster: lkc-1, identityPoolId: pool-1 }
      tls:
        ca: { configMap: authorities, key: bundle.pem }
defaults:
  resources: null
  topologySpreadConstraints: []
  podSecurityContext: { runAsUser: null, runAsGroup: null, fsGroup: null }
serviceAccount: { create: false }
networkPolicy: { enabled: true, apiFrom: [] }
