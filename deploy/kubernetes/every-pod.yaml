apiVersion: apps/v1
kind: Deployment
metadata: { name: any }
spec:
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: goldpan
          image: goldpan
          workingDir: /etc/goldpan
          envFrom:
            - configMapRef: { name: goldpan-servers }
            - secretRef: { name: goldpan-credentials }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 2Gi }
          volumeMounts:
            - { name: keys, mountPath: /var/lib/goldpan/keys, readOnly: true }
            - { name: config, mountPath: /etc/goldpan, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: keys, secret: { secretName: goldpan-keys, defaultMode: 288 } } # 0440
        - { name: config, configMap: { name: goldpan-config } }
        - { name: tmp, emptyDir: {} }
