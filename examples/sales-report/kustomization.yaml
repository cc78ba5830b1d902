apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [etljob.yaml]
configMapGenerator:
  - name: sales-report
    files: [sales_report.kjb, sales_by_segment.ktr, orders.csv, customers.csv]
    options: { disableNameSuffixHash: true }
