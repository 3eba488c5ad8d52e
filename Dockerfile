# The bases are arguments so that a mirror or a hardened image can stand in.
# Both must have the same Python, 3.11 to 3.13, at the same path, on glibc.
ARG BUILD_IMAGE=python:3.13-slim
ARG RUNTIME_IMAGE=${BUILD_IMAGE}

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY pyproject.toml README.md LICENSE ./
COPY function function
# pip runs from an environment of its own, which keeps it out of the one that is shipped.
RUN python3 -m venv /installer \
    && python3 -m venv --without-pip /opt/patchwork \
    && /installer/bin/pip --python /opt/patchwork/bin/python install --no-cache-dir .

FROM ${RUNTIME_IMAGE}
COPY --from=build /opt/patchwork /opt/patchwork
ENV PATH=/opt/patchwork/bin:$PATH
# The uid that Crossplane runs functions as. Kubernetes can verify runAsNonRoot only of a number.
USER 2000:2000
EXPOSE 9443
ENTRYPOINT ["/opt/patchwork/bin/patchwork"]
