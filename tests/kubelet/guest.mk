# What the guest needs, made from Debian's packages. Run as root in the folder that keeps the results.
here := $(dir $(lastword $(MAKEFILE_LIST)))
root := $(here)../..
debian := mmdebstrap --quiet --dpkgopt=force-unsafe-io
buildah := buildah --root $(CURDIR)/storage --storage-driver vfs
sources := $(addprefix $(root)/,$(shell git -C $(root) ls-files \
	deploy/Dockerfile pyproject.toml requirements.txt schemas libs services))

.DELETE_ON_ERROR:

# The images are unpacked here, as that takes over ten minutes under emulation.
disk.raw: nats.tar wulin.tar
	rm -rf disk
	$(debian) --variant=essential bookworm disk \
		--include=linux-image-cloud-amd64,containerd,containernetworking-plugins,iproute2,mount,nftables
	cp $(shell command -v kubelet) $(shell command -v kube-proxy) disk/usr/bin/
	ln $^ disk/
	unshare --mount --net --pid --fork chroot disk sh -ec 'mount -t proc none /proc; containerd --log-level error & \
		for image in $^; do ctr --namespace k8s.io images import $$image && rm $$image; done'
	cp -L disk/vmlinuz disk/initrd.img .
	mkfs.ext4 -q -d disk $@ 8G
	rm -r disk

# In place of NATS's Alpine image: the same server, and BusyBox's commands as there.
nats.tar:
	rm -rf nats
	$(debian) --variant=extract --include=busybox bookworm nats
	chroot nats /bin/busybox --install -s /bin
	cp $(NATS_SERVER) nats/bin/
	$(buildah) from --name nats scratch
	$(buildah) add nats nats /
	$(buildah) config --env PATH=/bin --cmd 'sleep infinity' nats
	$(buildah) commit --rm nats docker-archive:$@:nats:2.15.1-alpine
	rm -r nats

base.tar:
	$(debian) --variant=minbase --include=python3-venv,ca-certificates bookworm $@

# The build trusts the authorities that this machine trusts.
wulin.tar: base.tar $(sources)
	rm -rf $@ storage
	$(buildah) from --name base scratch
	$(buildah) add base base.tar /
	$(buildah) commit --rm base base
	$(buildah) build --isolation chroot --volume /etc/ssl/certs:/etc/ssl/certs:ro \
		--build-arg BASE=localhost/base --file $(root)/deploy/Dockerfile --tag wulin $(root)
	$(buildah) push wulin docker-archive:$@:wulin:0.1.0
	rm -rf storage
