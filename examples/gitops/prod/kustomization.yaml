apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base, secrets.yaml]
patches:
  - patch: |
      apiVersion: samovar.dev/v1alpha1
      kind: EtlJob
      metadata:
        name: record-load
      spec:
        parameters:
          STAGE: prod
          BATCH_SIZE: '100000'
