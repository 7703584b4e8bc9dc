# The shared MCP server. See docs/assistants/deployment.md.
FROM node:22-slim AS build
WORKDIR /app
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:22-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/bin bin
COPY --from=build /app/dist dist
COPY --from=build /app/node_modules node_modules
RUN ln -s /app/bin/soarctl.js /usr/local/bin/soarctl && install -d -o node -g node -m 700 /data

USER node
ENV SOARCTL_HOME=/data MCP_HTTP_HOST=0.0.0.0 MCP_HTTP_PORT=8080
VOLUME /data
EXPOSE 8080
# An open port is healthy, whether or not it speaks TLS.
HEALTHCHECK CMD ["node", "-e", "net.connect(process.env.MCP_HTTP_PORT, '127.0.0.1', () => process.exit())"]
ENTRYPOINT ["node", "/app/bin/soarctl.js"]
CMD ["mcp", "--transport", "streamable-http"]
