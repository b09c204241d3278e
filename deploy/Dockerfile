# From the repository's root: docker build --file deploy/Dockerfile --tag millrace .
ARG NODE_IMAGE=node:24-bookworm-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
RUN npm ci --include=dev --ignore-scripts
COPY . .
RUN npm run build
RUN sh deploy/stage.sh /app
RUN cd /app && npm ci --omit=dev --ignore-scripts --no-audit

FROM ${NODE_IMAGE}
# Process 1 ignores a signal that comes before its handler, as one may while an app loads.
RUN apt-get update && apt-get install --yes --no-install-recommends tini && rm -rf /var/lib/apt/lists/*
COPY --from=build /app /app
ENV PATH=/app/bin:$PATH NODE_ENV=production MILLRACE_HOST=0.0.0.0
WORKDIR /app
# By number, or Kubernetes cannot tell that it is not root. The files are root's.
USER 1000:1000
EXPOSE 8420
ENTRYPOINT ["tini", "--", "millrace"]
CMD ["--help"]
