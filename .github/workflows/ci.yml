name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        node: ['20.19', '24']
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - uses: mamba-org/setup-micromamba@v2
      - run: npm test
      - run: npm run lint
      - run: npm run test:conformance -- --per-step
      - run: npm run test:package

  cluster:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: '24'
      - uses: mamba-org/setup-micromamba@v2
      - uses: azure/setup-helm@v4
      - uses: helm/kind-action@v1
        with:
          cluster_name: samovar
      - run: docker build -t localhost/samovar:test .
      - run: kind load docker-image localhost/samovar:test --name samovar
      - name: Run the cluster tests
        run: |
          gateways=$(docker network inspect kind -f '{{range .IPAM.Config}}{{println .Gateway}}{{end}}')
          CLUSTER_NODE_IP=$(grep -m1 -F . <<<"$gateways") npm run test:cluster
        env:
          KUBECONFIG: /home/runner/.kube/config
          SAMOVAR_TEST_IMAGE: localhost/samovar:test

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, cluster]
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v4
      - uses: azure/setup-helm@v4
      - name: Publish the image and the chart
        run: |
          version=${GITHUB_REF_NAME#v}
          registry=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker build -t "$registry/samovar:$version" .
          docker push "$registry/samovar:$version"
          yq -i ".image.repository = \"$registry/samovar\"" charts/samovar/values.yaml
          helm package charts/samovar --version "$version" --app-version "$version"
          helm push "samovar-$version.tgz" "oci://$registry/charts"
        env:
          TOKEN: ${{ secrets.GITHUB_TOKEN }}
