# A region on Kubernetes. Push the image to a registry of yours, and name it below.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: countersign-data
spec:
  # SQLite needs a disk of its own, not a network share.
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: countersign
spec:
  # An office has one writer, so the old pod must end before the new one starts.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: countersign
  template:
    metadata:
      labels:
        app: countersign
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        # Or each start would make the key file readable to the group.
        fsGroupChangePolicy: OnRootMismatch
      containers:
        - name: region
          image: localhost/countersign:latest
          imagePullPolicy: IfNotPresent
          env:
            - name: ANTHROPIC_API_KEY
              valueFrom:
                secretKeyRef: { name: countersign, key: anthropic-api-key, optional: true }
          ports:
            - name: link
              containerPort: 7443
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 4Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: data
              mountPath: /data
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: countersign-data
---
apiVersion: v1
kind: Service
metadata:
  name: countersign
spec:
  # Plain TCP: the other office pins this one's certificate, so nothing in between may end the TLS.
  type: LoadBalancer
  selector:
    app: countersign
  ports:
    - name: link
      port: 7443
      targetPort: link
