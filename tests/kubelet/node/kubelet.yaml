apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication:
  x509: {clientCAFile: cluster.crt}
authorization: {mode: AlwaysAllow}
clusterDNS: [10.0.2.2]
clusterDomain: cluster.local
makeIPTablesUtilChains: false
runtimeRequestTimeout: 15m
