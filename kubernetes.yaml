# Three replicas on one PostgreSQL and one Redis. docs/running.md makes the Secret that this needs.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: bestmove
spec:
  replicas: 3
  selector:
    matchLabels: { app: bestmove }
  strategy:
    rollingUpdate: { maxUnavailable: 0 }
  template:
    metadata:
      labels: { app: bestmove }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8000"
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 310 # longer than it may take to finish a queue of pushes
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: { type: RuntimeDefault }
      initContainers:
        - name: init # makes the registry on the first start; you may delete it after that
          image: &image registry.example/bestmove:latest # the Dockerfile's, wherever you pushed it
          args: [bestmove, init]
          env:
            - &registry
              name: BESTMOVE_REGISTRY
              valueFrom:
                secretKeyRef: { name: bestmove, key: registry }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
          securityContext: &restricted
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
      containers:
        - name: bestmove
          image: *image
          args: [bestmove, serve, --host, 0.0.0.0, --workers, "2"]
          ports:
            - { name: http, containerPort: 8000 }
          env:
            - *registry
            - name: BESTMOVE_REDIS_URL
              valueFrom:
                secretKeyRef: { name: bestmove, key: redis, optional: true }
            - name: BESTMOVE_BOOTSTRAP_TOKEN_FILE
              value: /run/bestmove/first-token
          volumeMounts:
            - { name: first-token, mountPath: /run/bestmove, readOnly: true }
            - { name: tmp, mountPath: /tmp } # uploads that wait their turn
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { memory: 3Gi } # each worker's exam may take 1 GiB
          securityContext: *restricted
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 3
          lifecycle:
            preStop: # until the Service has stopped sending new connections here
              exec: { command: [sleep, "5"] }
      volumes:
        - name: first-token
          secret:
            secretName: bestmove
            items: [{ key: first-token, path: first-token }]
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: bestmove
spec:
  selector: { app: bestmove }
  ports:
    - { name: http, port: 80, targetPort: http }
