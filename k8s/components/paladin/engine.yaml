apiVersion: apps/v1
kind: Deployment
metadata:
  name: pal-bridge-proxy
spec:
  template:
    spec:
      # The proxy starts one engine for each playthrough, so the engine's image only hands it over.
      initContainers:
        - name: engine
          image: sdlpal-engine
          command: [cp, -R, /sdlpal/., /engine/]
          resources:
            requests: {cpu: 50m, memory: 32Mi}
            limits: {memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: engine, mountPath: /engine}
      containers:
        - name: wulin
          env:
            - {name: WULIN_SDLPAL, value: /engine/engine}
            - {name: WULIN_PAL_DATA, value: /engine/data}
          resources:
            requests: {cpu: 500m, memory: 416Mi}
            limits: {memory: 768Mi}
          volumeMounts:
            - {name: engine, mountPath: /engine, readOnly: true}
      volumes:
        - {name: engine, emptyDir: {}}
