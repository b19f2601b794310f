# The man page and the completion scripts, made from the tables in src/cli; the installed manual; the Debian package.
noinst_PROGRAMS = packaging/describe
packaging_describe_SOURCES = \
	packaging/describe.c packaging/describe.h packaging/describe_man.c packaging/describe_shell.c $(gcwhy_SOURCES)
packaging_describe_LDADD = $(gcwhy_LDADD)

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
nodist_man1_MANS = packaging/gcwhy.1
nodist_bashcompletion_DATA = packaging/gcwhy
nodist_zshcompletion_DATA = packaging/_gcwhy
CLEANFILES += $(nodist_man1_MANS) $(nodist_bashcompletion_DATA) $(nodist_zshcompletion_DATA)
EXTRA_DIST += packaging/gcwhy.1.in packaging/completion.bash packaging/completion.zsh packaging/debian packaging/make-deb

DESCRIBE = packaging/describe$(EXEEXT)
packaging/gcwhy.1: packaging/gcwhy.1.in $(DESCRIBE)
	$(AM_V_GEN)$(DESCRIBE) man < $(srcdir)/packaging/gcwhy.1.in > $@.new && mv $@.new $@
packaging/gcwhy: packaging/completion.bash $(DESCRIBE)
	$(AM_V_GEN)$(DESCRIBE) bash < $(srcdir)/packaging/completion.bash > $@.new && mv $@.new $@
packaging/_gcwhy: packaging/completion.zsh $(DESCRIBE)
	$(AM_V_GEN)$(DESCRIBE) zsh < $(srcdir)/packaging/completion.zsh > $@.new && mv $@.new $@

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(docdir)'
	$(INSTALL_DATA) $(srcdir)/CHANGELOG.md $(srcdir)/docs/*.* '$(DESTDIR)$(docdir)'

uninstall-local:
	for page in CHANGELOG.md $(srcdir)/docs/*.*; do rm -f '$(DESTDIR)$(docdir)'/"$${page##*/}"; done

dist-hook:
	chmod -R u+w '$(distdir)'
	find '$(distdir)' -name __pycache__ -prune -exec rm -r {} +

.PHONY: deb
deb: dist
	$(srcdir)/packaging/make-deb $(distdir).tar.gz $(VERSION)
