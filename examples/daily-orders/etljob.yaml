# Say where PostgreSQL is, then apply this folder:
#   kubectl create configmap warehouse --from-literal=DB_HOST=... --from-literal=DB_PORT=5432 \
#     --from-literal=DB_NAME=... --from-literal=DB_USER=...
#   kubectl create secret generic warehouse --from-literal=DB_PASSWORD=...
#   kubectl apply -k examples/daily-orders
apiVersion: samovar.dev/v1alpha1
kind: EtlJob
metadata:
  name: daily-orders
spec:
  source:
    configMap: { name: daily-orders }
  file: daily_orders.kjb
  parameters:
    DAY: '2024-06-01'
    ROWS: '100000'
  variablesFrom:
    - configMapRef: { name: warehouse }
    - secretRef: { name: warehouse }
  placement:
    steps: PodPerStep
