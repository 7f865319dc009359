package cluster

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/workflowservice/v1"
	"golang.org/x/text/encoding/unicode"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

const certifiedName = "temporal.test"

func write(t testing.TB, path, content string) {
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// newCertificate saves cert.pem and key.pem, which serve the authority, the server and the client.
func newCertificate(t testing.TB, dir string) *tls.Config {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{DNSNames: []string{certifiedName}, NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	key, _ := x509.MarshalPKCS8PrivateKey(private)
	encoded := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	write(t, filepath.Join(dir, "cert.pem"), string(encoded))
	write(t, filepath.Join(dir, "key.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	config := &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}},
		ClientCAs:    x509.NewCertPool(), NextProtos: []string{"h2"},
	}
	config.ClientCAs.AppendCertsFromPEM(encoded)
	return config
}

// relayTo returns the address of a proxy that lets in the clients with a certificate.
func relayTo(t testing.TB, address string, config *tls.Config) string {
	config.ClientAuth = tls.RequireAndVerifyClientCert
	listener := tls.NewListener(listen(t), config)
	pass := func(to, from net.Conn) {
		io.Copy(to, from)
		to.Close()
	}
	go func() {
		for {
			outer, err := listener.Accept()
			if err != nil {
				return
			}
			if inner, err := net.Dial("tcp", address); err == nil {
				go pass(inner, outer)
				go pass(outer, inner)
			}
		}
	}()
	return listener.Addr().String()
}

// startDoorman starts a TLS server that notes who asks for which queue, and
// turns them away with a message that quotes their key.
func startDoorman(t *testing.T, dir string) (address string, visits *transcript) {
	visits = new(transcript)
	doorman := grpc.NewServer(grpc.Creds(credentials.NewTLS(newCertificate(t, dir))),
		grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
			var request workflowservice.DescribeTaskQueueRequest
			if method, _ := grpc.MethodFromServerStream(stream); !strings.HasSuffix(method, "/DescribeTaskQueue") || stream.RecvMsg(&request) != nil {
				return status.Error(codes.Unimplemented, "unknown method")
			}
			key := metadata.ValueFromIncomingContext(stream.Context(), "authorization")
			visits.notef("%s %s %s", request.GetNamespace(), request.GetTaskQueue().GetName(), key)
			return status.Errorf(codes.Unauthenticated, "bad credentials %s", key)
		}))
	listener := listen(t)
	go doorman.Serve(listener)
	t.Cleanup(doorman.Stop)
	return listener.Addr().String(), visits
}

func TestFlagsBeatVariablesWhichBeatTheProfile(t *testing.T) {
	dir := t.TempDir()
	address, visits := startDoorman(t, dir)
	profile := fmt.Sprintf("[profile.lab]\naddress = %q\nnamespace = 'filed'\napi_key = 'secret-filed'\n"+
		"[profile.lab.tls]\nserver_ca_cert_path = 'cert.pem'\nserver_name = %q\n", address, certifiedName)
	write(t, filepath.Join(dir, "plain.toml"), profile)
	asNotepadSaves, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(profile, "\n", "\r\n"))
	write(t, filepath.Join(dir, "utf16.toml"), asNotepadSaves)
	const variables = "TEMPORAL_CONFIG_FILE=plain.toml TEMPORAL_PROFILE=lab TEMPORAL_NAMESPACE=set TEMPORAL_TASK_QUEUE=night TEMPORAL_API_KEY=secret-set"

	for _, c := range []struct{ env, commandLine, want string }{
		{"", "worker --config-file plain.toml --profile lab", "filed flipstack [Bearer secret-filed]"},
		{"", "worker --config-file utf16.toml --profile lab", "filed flipstack [Bearer secret-filed]"},
		{variables, "worker", "set night [Bearer secret-set]"},
		{variables, "train --namespace typed --task-queue day --api-key secret-typed --temporal " + address, "typed day [Bearer secret-typed]"},
		{"", "eval dt10 --api-key=secret-typed --tls-disable-host-verification --temporal " + address, "default flipstack [Bearer secret-typed]"},
	} {
		before := visits.String()
		p := launch(t, dir, c.commandLine, strings.Fields(c.env)...)
		said := p.exits(1) + p.stderr.String()
		if got := strings.TrimPrefix(visits.String(), before); got != c.want+"\n" {
			t.Errorf("%s: the server saw %q, want %q", c.commandLine, got, c.want)
		}
		if !strings.Contains(said, "refused the request: bad credentials") || strings.Contains(said, "secret") {
			t.Errorf("%s: said %s", c.commandLine, said)
		}
	}
}

func TestBadSettings(t *testing.T) {
	dir, nobody := t.TempDir(), freeAddress(t)
	write(t, filepath.Join(dir, "unquoted.toml"), "[profile.default]\napi_key = secret\n")
	for _, c := range []struct {
		commandLine string
		code        int
		words       string
	}{
		{"worker", 2, "no server was named"},
		{"worker --temporal 127.0.0.1", 2, "write HOST:PORT"},
		{"eval dt10 --temporal http://" + nobody, 2, "write HOST:PORT"},
		{"eval dt10 --temporal=", 2, "write HOST:PORT"},
		{"eval dt10 --api-key secret --wait 1m", 2, "--api-key and --wait can't apply"},
		{"suggest dt10 --api-key=secret", 2, "api-key"},
		{"eval dt10 --workers 2 --temporal " + nobody, 2, "--workers can't apply"},
		{"worker --tls=false --tls-ca-path ca.pem --temporal " + nobody, 2, "--tls-ca-path can't apply"},
		{"worker --tls-ca-path ca.pem --temporal " + nobody, 1, "ca.pem"},
		{"worker --config-file absent.toml", 1, "absent.toml: "},
		{"worker --config-file unquoted.toml", 1, "unquoted.toml, line 2"},
		{"worker --profile absent", 1, "profile absent"},
		{"worker --temporal " + nobody, 1, "can't reach a Temporal server at " + nobody},
		{"train --temporal " + nobody, 1, "can't reach a Temporal server at " + nobody},
	} {
		p := launch(t, dir, c.commandLine)
		said := p.exits(c.code) + p.stderr.String()
		if !strings.Contains(said, c.words) || strings.Contains(said, "secret") {
			t.Errorf("%s: said %s", c.commandLine, said)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(dir, "model*")); left != nil {
		t.Errorf("a train that never began left %v", left)
	}
}

func TestOneMachineIsTheDefault(t *testing.T) {
	launch(t, t.TempDir(), "eval dt10 --size 10x6 --games 3", "TEMPORAL_ADDRESS="+freeAddress(t)).exits(0)
}

func TestOnlyThisProgramLinksTemporal(t *testing.T) {
	const module = "github.com/flipstack/flipstack"
	for main, want := range map[string]bool{module: false, module + "/cmd/flipstack-cluster": true} {
		packages, err := exec.Command("go", "list", "-deps", main).Output()
		if err != nil {
			t.Fatal(err)
		}
		for _, heavy := range []string{"go.temporal.io/", "google.golang.org/grpc"} {
			if got := strings.Contains(string(packages), heavy); got != want {
				t.Errorf("%s links %s: %v", main, heavy, got)
			}
		}
	}
}
