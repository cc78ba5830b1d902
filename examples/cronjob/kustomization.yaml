# A plain CronJob, for those who want no EtlSchedule. Make the ConfigMap and the Secret `warehouse`
# as in ../daily-orders/etljob.yaml, then: kubectl apply -k examples/cronjob
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [cronjob.yaml, rbac.yaml]
configMapGenerator:
  - name: extract-day
    files: [extract_day.kjb, template.yaml]
    options: { disableNameSuffixHash: true }
# The image of your Samovar release.
images:
  - { name: samovar, newName: samovar, newTag: 0.1.0 }
