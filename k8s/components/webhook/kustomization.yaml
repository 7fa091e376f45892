# Letters by POST /mail. Add WULIN_WEBHOOK_TOKEN to secrets/mail-ingress.env.
# Let the ingress controller take bodies of 25 MiB.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [network.yaml]
patches:
  - target: {kind: Ingress}
    patch: |
      - op: add
        path: /spec/rules/0/http/paths/0
        value:
          path: /mail
          pathType: Exact
          backend:
            service: {name: mail-webhook, port: {name: http}}
