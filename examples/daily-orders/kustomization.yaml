apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [etljob.yaml]
configMapGenerator:
  - name: daily-orders
    files: [daily_orders.kjb, make_orders.ktr, count_orders.ktr, load_orders.ktr]
    options: { disableNameSuffixHash: true }
