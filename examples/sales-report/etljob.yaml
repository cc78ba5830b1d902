# kubectl apply -k examples/sales-report
apiVersion: samovar.dev/v1alpha1
kind: EtlJob
metadata:
  name: sales-report
spec:
  source:
    configMap: { name: sales-report }
  file: sales_report.kjb
  placement:
    steps: PodPerStep
